from tests.hall.conftest import bench  # noqa: F401
