use super::wire::stored_enum;

stored_enum! {
    "channel",
    /// Where a buyer signed in from. Their orders record it.
    pub enum Channel { Web, Android, Ios, Api }
}
