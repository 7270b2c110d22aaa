"""Reads the files of make, CMake, Maven and Gradle as text, and runs none of those tools."""
