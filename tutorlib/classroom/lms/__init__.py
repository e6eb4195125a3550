"""One adapter per learning management system (LMS): its downloads, sheets and feedback."""
