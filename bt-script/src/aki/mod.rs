//! AkiBT's engine-free leaves.
