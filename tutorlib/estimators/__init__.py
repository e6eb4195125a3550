"""The public face of the algorithms: validate, run the generator, keep the result."""
