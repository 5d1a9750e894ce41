package dev.footfall.internal.hotspot;

import dev.footfall.internal.linux.ProcessMemory;

/** One of a JVM's boolean {@code -XX} flags. */
final class VmFlag {
  private final VmMemory memory;
  private final long address;

  VmFlag(VmMemory memory, VmStructs structs, String name) {
    this.memory = memory;
    long flags = memory.u64(structs.address("JVMFlag::flags"));
    long end = flags + memory.u64(structs.address("JVMFlag::numFlags")) * structs.size("JVMFlag");
    int nameField = structs.offset("JVMFlag::_name");
    int stride = structs.size("JVMFlag");
    long flag = flags;
    while (flag < end && !memory.isCString(memory.u64(flag + nameField), name)) {
      flag += stride;
    }
    memory.require(flag < end, flags);
    address = memory.u64(flag + structs.offset("JVMFlag::_addr"));
  }

  boolean isSet() {
    return memory.copy(address, 1)[0] != 0;
  }

  void set(int pid, boolean value) {
    try (ProcessMemory writable = ProcessMemory.openWritable(pid)) {
      // This fails if the id has since passed to another program, which must not be written to.
      if (isSet() != value) {
        writable.write(address, new byte[] {(byte) (value ? 1 : 0)});
      }
    }
  }
}
