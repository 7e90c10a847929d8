# The mannequin, the built-in level and the sandbox.
