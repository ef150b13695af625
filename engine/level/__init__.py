"""A level as a value, and reading, writing, editing and generating one."""
