# Saves what the program prints, and leaves no file if it fails.
#   cmake -DPROGRAM=shardplan "-DWORDS=reference;man" -DOUTPUT=shardplan.1 -P capture.cmake
execute_process(COMMAND "${PROGRAM}" ${WORDS} OUTPUT_FILE "${OUTPUT}.part" COMMAND_ERROR_IS_FATAL ANY)
file(RENAME "${OUTPUT}.part" "${OUTPUT}")
