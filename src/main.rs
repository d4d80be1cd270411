fn main() {
    coverc::run_command_line()
}
