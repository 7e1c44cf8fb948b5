//! The rules of `report check`, applied to one pair.
