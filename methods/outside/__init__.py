"""Other people's code as methods: finding it, calling it and reading what it returns."""
