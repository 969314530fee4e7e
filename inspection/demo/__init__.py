"""A made-up network whose rendered photos go through the real intake, workers and grading."""
