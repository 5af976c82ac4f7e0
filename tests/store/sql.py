import asyncio


def run_sql(database, statement):
    """On the connection that stores moves. Returns the first value, if there is one."""

    def run(db):
        result = db.exec_driver_sql(statement)
        return result.scalar() if result.returns_rows else None

    return asyncio.run(database.write(run))
