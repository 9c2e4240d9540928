fn main() {
    // `sqlx::migrate!` embeds this folder, and cannot tell Cargo when a file is added to it.
    println!("cargo::rerun-if-changed=migrations");
    // Queries are checked against `.sqlx`. Without this, a user's own DATABASE_URL would send the
    // compiler to their server. `scripts/prepare-queries` sets the variable to `false`.
    println!("cargo::rerun-if-env-changed=SQLX_OFFLINE");
    if std::env::var_os("SQLX_OFFLINE").is_none() {
        println!("cargo::rustc-env=SQLX_OFFLINE=true");
    }
}
