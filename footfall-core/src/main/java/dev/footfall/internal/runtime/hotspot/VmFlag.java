package dev.footfall.internal.runtime.hotspot;

import dev.footfall.internal.linux.ProcessMemory;

/** One of a JVM's boolean {@code -XX} flags. */
final class VmFlag {
  private static final int MOST_FLAGS = 1 << 14;

  private final VmMemory memory;
  private final long address;

  VmFlag(VmMemory memory, VmStructs structs, String name) {
    this.memory = memory;
    address = find(memory, structs, name);
    memory.require(address != 0, address);
  }

  /** False for a flag that this build of the JVM does not have. */
  static boolean isSet(VmMemory memory, VmStructs structs, String name) {
    long address = find(memory, structs, name);
    return address != 0 && memory.u8(address) != 0;
  }

  private static long find(VmMemory memory, VmStructs structs, String name) {
    long flags = memory.u64(structs.address("JVMFlag::flags"));
    int stride = structs.size("JVMFlag");
    int count = Math.clamp(memory.u64(structs.address("JVMFlag::numFlags")), 0, MOST_FLAGS);
    int nameField = structs.offset("JVMFlag::_name");
    for (int i = 0; i < count; i++) {
      long flag = flags + (long) i * stride;
      if (memory.isCString(memory.u64(flag + nameField), name)) {
        return memory.u64(flag + structs.offset("JVMFlag::_addr"));
      }
    }
    return 0;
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
