use super::wire::stored_enum;

stored_enum! {
    "channel",
    /// Where a buyer signed in from. Their orders record it.
    pub enum Channel {
        // The numbers are in packed records, and never change.
        Web = 0, Android = 1, Ios = 2, Api = 3,
    }
}
