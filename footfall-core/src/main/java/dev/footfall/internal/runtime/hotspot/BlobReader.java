package dev.footfall.internal.runtime.hotspot;

import dev.footfall.internal.runtime.hotspot.BlobLayout.Entries;
import dev.footfall.internal.runtime.hotspot.BlobLayout.Range;
import dev.footfall.internal.runtime.hotspot.Compilation.Landmarks;
import dev.footfall.internal.runtime.hotspot.Compilation.State;
import org.jspecify.annotations.Nullable;

/** Reads the header of a blob. */
final class BlobReader {
  private static final String COMPILED_METHOD = "nmethod";
  private static final int IN_USE = 0;

  /**
   * Up to JDK 17, later states are of methods that wait to be freed, and whose class may be gone.
   */
  private static final int LAST_LIVE_STATE = 2;

  private static final int LAST_LIVE_STATE_OF_JDK_8 = 1;

  private static final int HIGHEST_TIER = 4;

  private final VmMemory memory;
  private final VmStructs structs;
  private final BlobLayout layout;
  private final MethodReader methods;
  private final int lastLiveState;

  /** Where libjvm has that constant, once it has been met. */
  private long compiledMethodName;

  BlobReader(VmMemory memory, VmStructs structs, BlobLayout layout, MethodReader methods) {
    this.memory = memory;
    this.structs = structs;
    this.layout = layout;
    this.methods = methods;
    lastLiveState = structs.release() == 8 ? LAST_LIVE_STATE_OF_JDK_8 : LAST_LIVE_STATE;
  }

  /** Null for a method that is still being installed, or is dead. */
  @Nullable Blob read(long header) {
    Range code = layout.code(header);
    long blobEnd = header + i32(header, "CodeBlob::_size");
    memory.require(code.start() > header && code.size() >= 0 && code.end() <= blobEnd, header);
    int frameSize = Math.max(0, i32(header, "CodeBlob::_frame_size")) * Long.BYTES;
    String name = nameAt(memory.u64(header + structs.offset("CodeBlob::_name")));
    if (!name.equals(COMPILED_METHOD) && !name.equals("native nmethod")) {
      return new Blob(name, code.start(), (int) code.size(), frameSize, null);
    }
    int state = state(header);
    if (state < IN_USE || state > lastLiveState) {
      return null;
    }
    Compilation compilation =
        compilation(header, code, state == IN_USE ? State.IN_USE : State.NOT_ENTRANT);
    return new Blob(
        compilation.method().name(), code.start(), (int) code.size(), frameSize, compilation);
  }

  /** Whether {@code blob} is still what has this header. Cheaper than reading it again. */
  boolean stillHolds(long header, Blob blob) {
    Compilation compilation = blob.compilation();
    if (compilation != null) {
      return i32(header, "nmethod::_compile_id") == compilation.id()
          && state(header) <= lastLiveState
          && layout.code(header).start() == blob.start();
    }
    Blob now = read(header);
    return now != null && now.isSameCode(blob);
  }

  private String nameAt(long address) {
    if (address != 0 && address == compiledMethodName) {
      return COMPILED_METHOD;
    }
    String name = memory.cString(address);
    if (name.equals(COMPILED_METHOD)) {
      compiledMethodName = address;
    }
    return name;
  }

  private int state(long header) {
    return (byte) memory.u8(header + structs.offset("nmethod::_state"));
  }

  private Compilation compilation(long header, Range code, State state) {
    int tier = memory.u8(header + structs.offset("nmethod::_comp_level"));
    memory.require(tier <= HIGHEST_TIER, header);
    long method =
        memory.u64(header + structs.offset("nmethod::_method", "CompiledMethod::_method"));
    int osrBci = i32(header, "nmethod::_entry_bci");
    return new Compilation(
        i32(header, "nmethod::_compile_id"),
        tier,
        state,
        methods.ofCompiledCode(method),
        osrBci,
        landmarks(header, code, osrBci != InlineScope.ENTRY),
        i32(header, "nmethod::_orig_pc_offset"));
  }

  private Landmarks landmarks(long header, Range code, boolean isOsr) {
    Entries entries = layout.entries(header);
    long osrEntry = isOsr ? memory.u64(header + structs.offset("nmethod::_osr_entry_point")) : 0;
    int stubs = offsetIn(code, header + i32(header, "nmethod::_stub_offset"));
    return new Landmarks(
        offsetIn(code, entries.entry()),
        offsetIn(code, entries.verified()),
        offsetIn(code, osrEntry),
        offsetIn(code, code.start() + layout.frameCompleteOffset(header)),
        stubs == Compilation.NONE ? (int) code.size() : stubs,
        offsetIn(code, header + i32(header, "nmethod::_exception_offset")),
        offsetIn(code, entries.deopt()),
        offsetIn(code, entries.methodHandleDeopt()));
  }

  /** The JVM marks what is absent in several ways, all of which point outside the code. */
  private static int offsetIn(Range code, long address) {
    boolean inside = address >= code.start() && address < code.end();
    return inside ? (int) (address - code.start()) : Compilation.NONE;
  }

  private int i32(long header, String field) {
    return memory.i32(header + structs.offset(field));
  }
}
