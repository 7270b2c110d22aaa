"""Private. YAML files, read into frozen, validated types."""
