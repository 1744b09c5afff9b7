"""Starting the app and a browser, for the tests and the benchmarks."""
