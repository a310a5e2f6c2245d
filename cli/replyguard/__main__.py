from replyguard.main import main

main(prog_name="replyguard")
