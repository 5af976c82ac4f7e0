"""Run the site on uvicorn. All that leans on uvicorn's internals is here."""
