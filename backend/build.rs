fn main() {
    // Both folders are embedded, and the compiler does not notice a file added to either.
    println!("cargo:rerun-if-changed=migrations");
    println!("cargo:rerun-if-changed=frontend/public");
}
