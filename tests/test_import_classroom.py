"""GitHub Classroom's tests, moved in. The service is closed, so these courses are our own."""
