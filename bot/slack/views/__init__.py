"""What each kind of message looks like. Views are pure: data in, messages out."""
