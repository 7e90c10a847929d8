# The program as a user runs it. A match runs on a virtual clock, and checks its own end.

function(lope_add_network_test name prints)
  add_test(NAME network-${name} COMMAND lope-network ${ARGN})
  # With a pattern to pass by, CTest ignores the exit status, and so a sanitizer's verdict.
  set_tests_properties(network-${name} PROPERTIES
    LABELS network PASS_REGULAR_EXPRESSION "${prints}" FAIL_REGULAR_EXPRESSION "Sanitizer|runtime error:")
endfunction()

lope_add_network_test(match "every client is on the server's state"
  match --bots 12 --seconds 10 --latency 100 --jitter 10 --loss 10)
lope_add_network_test(match-with-no-network "it has no recent state" match --seconds 1 --loss 100)
lope_add_network_test(server "listening on 127.0.0.1:[1-9]" server --port 0 --seconds 0.01)
lope_add_network_test(bad-address "^nowhere:0: is not an IPv4 address" server --address nowhere --port 0)
lope_add_network_test(bad-loss "nan is not from 0 to 100" match --loss nan)
lope_add_network_test(missing-assets "^absent.soldier.json: " match --assets absent)
