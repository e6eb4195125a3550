"""The course as a whole: laid out for a learner, translated, and exported."""
