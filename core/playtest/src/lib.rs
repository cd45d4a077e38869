//! The blind play-test gateway and its records.
