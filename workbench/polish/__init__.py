"""Having a model rewrite a proved port into plainer JavaScript, and keeping what the calls prove."""
