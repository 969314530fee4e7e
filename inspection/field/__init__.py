"""What a crew's phone is told: the assets around it, and how its visit stands."""
