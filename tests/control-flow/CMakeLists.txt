sinter_add_test(control-flow SOURCES control_flow_test.cpp LIBRARIES sinter::sinter sinter_device)
