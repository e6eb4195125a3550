"""From LMS downloads to one selected attempt per student in submitted/."""
