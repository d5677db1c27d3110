"""The tasks of web mining. Users import them from `lab.evaluate.tasks`, beside the general ones."""
