package dev.footfall.internal.runtime.hotspot;

import dev.footfall.FootfallException;
import dev.footfall.internal.runtime.StaleException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ToLongFunction;

/** The tables in which libjvm describes its own C++ types to debuggers. */
final class VmStructs {
  static final String FIELD_TABLE = "gHotSpotVMStructs";

  /** Set once the code cache has all its heaps. */
  private static final String FIRST_STUB = "StubRoutines::_call_stub_return_address";

  private static final int MAX_ENTRIES = 1 << 14;

  /** HotSpot had version numbers of its own up to JDK 8, whose HotSpot is 25. */
  private static final int OWN_VERSION_LEAD = 17;

  /** What later releases call the types of JDK 8 and 11. */
  private static final Map<String, String> RENAMED =
      Map.of("Flag", "JVMFlag", "GenericGrowableArray", "GrowableArrayBase");

  private final VmMemory memory;
  private final ToLongFunction<String> symbols;
  private final String owner;
  private final Map<String, Long> fields = new HashMap<>();
  private final Map<String, Long> sizes = new HashMap<>();

  /**
   * Reads the tables, or throws {@link StaleException} if the JVM has no code cache yet.
   *
   * @param symbols gives the address of one of libjvm's symbols
   * @param owner what messages call the JVM
   */
  static VmStructs ofStartedJvm(VmMemory memory, ToLongFunction<String> symbols, String owner) {
    // libjvm fills in the tables as it is loaded, so a first reading may be of half of them.
    long firstStub = new VmStructs(memory, symbols, owner).fields.getOrDefault(FIRST_STUB, 0L);
    memory.require(firstStub != 0 && memory.u64(firstStub) != 0, firstStub);
    memory.refresh();
    return new VmStructs(memory, symbols, owner);
  }

  private VmStructs(VmMemory memory, ToLongFunction<String> symbols, String owner) {
    this.memory = memory;
    this.symbols = symbols;
    this.owner = owner;
    readFields();
    readSizes();
  }

  /** The JDK's feature release, such as 21. */
  int release() {
    int version = memory.i32(address("Abstract_VM_Version::_vm_major_version"));
    return hasOneCodeHeap() ? version - OWN_VERSION_LEAD : version;
  }

  /** As JDK 8 has, and no later one. */
  boolean hasOneCodeHeap() {
    return has("CodeCache::_heap");
  }

  boolean has(String field) {
    return fields.containsKey(field);
  }

  /** The offset of a field such as {@code CodeBlob::_size}, under the first name that it has. */
  int offset(String... names) {
    for (String name : names) {
      if (has(name)) {
        return (int) address(name);
      }
    }
    throw missing(names[0]);
  }

  /** Where a static field lies. */
  long address(String field) {
    return lookUp(fields, field);
  }

  int size(String type) {
    return (int) lookUp(sizes, type);
  }

  private long lookUp(Map<String, Long> table, String name) {
    Long value = table.get(name);
    if (value == null) {
      throw missing(name);
    }
    return value;
  }

  private FootfallException missing(String name) {
    return new FootfallException(owner + " is a JVM of an unknown build: it describes no " + name);
  }

  private void readFields() {
    long stride = exported("gHotSpotVMStructEntryArrayStride");
    long typeName = exported("gHotSpotVMStructEntryTypeNameOffset");
    long fieldName = exported("gHotSpotVMStructEntryFieldNameOffset");
    long isStatic = exported("gHotSpotVMStructEntryIsStaticOffset");
    long offset = exported("gHotSpotVMStructEntryOffsetOffset");
    long address = exported("gHotSpotVMStructEntryAddressOffset");
    long entry = exported(FIELD_TABLE);
    for (int i = 0; i < MAX_ENTRIES && memory.u64(entry + typeName) != 0; i++, entry += stride) {
      fields.put(
          type(entry + typeName) + "::" + text(entry + fieldName),
          memory.u64(entry + (memory.i32(entry + isStatic) != 0 ? address : offset)));
    }
  }

  private void readSizes() {
    long stride = exported("gHotSpotVMTypeEntryArrayStride");
    long typeName = exported("gHotSpotVMTypeEntryTypeNameOffset");
    long size = exported("gHotSpotVMTypeEntrySizeOffset");
    long entry = exported("gHotSpotVMTypes");
    for (int i = 0; i < MAX_ENTRIES && memory.u64(entry + typeName) != 0; i++, entry += stride) {
      sizes.put(type(entry + typeName), memory.u64(entry + size));
    }
  }

  private long exported(String symbol) {
    long address = symbols.applyAsLong(symbol);
    if (address == 0) {
      throw missing(symbol);
    }
    return memory.u64(address);
  }

  private String type(long pointer) {
    String name = text(pointer);
    return RENAMED.getOrDefault(name, name);
  }

  private String text(long pointer) {
    return memory.cString(memory.u64(pointer));
  }
}
