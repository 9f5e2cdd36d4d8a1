"""The built-in translator: load, lower, specialise, print and link."""
