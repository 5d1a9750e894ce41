package dev.footfall.internal.runtime.hotspot;

import dev.footfall.internal.image.CodeObject.Extent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Names the pieces of the blobs that hold many: the interpreter, and the shared stubs. */
final class RoutineReader {
  /** The head of a list of {@code StubCodeDesc}, which the tables for debuggers leave out. */
  private static final String STUB_LIST = "_ZN12StubCodeDesc5_listE";

  private static final int STUB_NEXT = 0;
  private static final int STUB_NAME = 16;
  private static final int STUB_BEGIN = 24;
  private static final int STUB_END = 32;
  private static final int MAX_ROUTINES = 1 << 12;

  private final VmMemory memory;
  private final VmStructs structs;
  private final LibJvm library;

  RoutineReader(VmMemory memory, VmStructs structs, LibJvm library) {
    this.memory = memory;
    this.structs = structs;
    this.library = library;
  }

  List<Extent> read(Blob blob) {
    if (!blob.holdsRoutines()) {
      return List.of();
    }
    return blob.name().equals(BlobCode.INTERPRETER) ? codelets(blob) : stubs(blob);
  }

  /** A codelet's extent includes its header. */
  private List<Extent> codelets(Blob blob) {
    long queue = memory.u64(structs.address("AbstractInterpreter::_code"));
    long at = memory.u64(queue + structs.offset("StubQueue::_stub_buffer"));
    long end = at + memory.i32(queue + structs.offset("StubQueue::_queue_end"));
    List<Extent> codelets = new ArrayList<>();
    while (at < end && blob.contains(at)) {
      int size = memory.i32(at + structs.offset("InterpreterCodelet::_size"));
      long description = memory.u64(at + structs.offset("InterpreterCodelet::_description"));
      memory.require(size > 0 && codelets.size() < MAX_ROUTINES, at);
      codelets.add(new Extent(memory.cString(description), at - blob.start(), size));
      at += size;
    }
    return List.copyOf(codelets);
  }

  /** Empty if libjvm has no symbol table. */
  private List<Extent> stubs(Blob blob) {
    long head = library.addressOf(STUB_LIST);
    List<Extent> stubs = new ArrayList<>();
    // JDK 8 has the stub's number before its addresses.
    int shift = structs.release() == 8 ? Long.BYTES : 0;
    long stub = head == 0 ? 0 : memory.u64(head);
    for (int i = 0; stub != 0 && i < MAX_ROUTINES; i++, stub = memory.u64(stub + STUB_NEXT)) {
      long begin = memory.u64(stub + shift + STUB_BEGIN);
      long end = memory.u64(stub + shift + STUB_END);
      if (blob.contains(begin) && end > begin && end <= blob.end()) {
        String name = memory.cString(memory.u64(stub + STUB_NAME));
        stubs.add(new Extent(name, begin - blob.start(), end - begin));
      }
    }
    stubs.sort(Comparator.comparingLong(Extent::offset));
    return List.copyOf(stubs);
  }
}
