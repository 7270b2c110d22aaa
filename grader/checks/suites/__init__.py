"""A course's own tests: suites, commands, and the tests that students write."""
