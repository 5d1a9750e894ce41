package dev.footfall.internal.runtime.hotspot;

import static dev.footfall.internal.runtime.hotspot.FrozenFrames.AROUND_ENTRY;

import dev.footfall.internal.runtime.StaleException;
import dev.footfall.internal.runtime.hotspot.FrozenFrames.Chunk;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Copies the frames that a mounted virtual thread has in the heap. Not thread-safe. */
public final class ChunkReader {
  private static final String CHUNK = "jdk_internal_vm_StackChunk";
  private static final String ENTRY_FIELD = "JavaThread::_cont_entry";
  private static final int MOST_CHUNKS = 256;
  private static final int MOST_WORDS = 1 << 17;

  /** {@code mov rsp, [r15 + offset]}, with which the return barrier finds the thread's entry. */
  private static final int LOADS_ENTRY = 0xa78b49;

  private static final int LOADS_ENTRY_SIZE = 3;

  private final VmMemory memory;
  private final JavaHeap heap;
  private final long entryPcAddress;
  private final int entryField;
  private final int objectField;
  private final int lastJavaSpField;
  private final int continuationField;
  private final int tailField;
  private final int parentField;
  private final int sizeField;
  private final int spField;
  private final int pcField;
  private final int bottomField;
  private final int argumentsField;
  private final int wordsField;

  /** The JVM must have made a carrier. */
  ChunkReader(VmMemory memory, VmStructs structs, LibJvm library) {
    this.memory = memory;
    heap = new JavaHeap(memory, structs, library);
    entryPcAddress = library.addressOf("_ZN17ContinuationEntry10_return_pcE");
    entryField = structs.has(ENTRY_FIELD) ? structs.offset(ENTRY_FIELD) : entryFieldIn(library);
    objectField = structs.offset("JavaThread::_threadObj");
    lastJavaSpField =
        structs.offset("JavaThread::_anchor") + structs.offset("JavaFrameAnchor::_last_Java_sp");
    continuationField = heap.fieldOffset("java_lang_Thread", "continuation");
    tailField = heap.fieldOffset("jdk_internal_vm_Continuation", "tail");
    parentField = heap.fieldOffset(CHUNK, "parent");
    sizeField = heap.fieldOffset(CHUNK, "size");
    spField = heap.fieldOffset(CHUNK, "sp");
    pcField = heap.fieldOffset(CHUNK, "pc");
    // Early updates of JDK 21 keep the size of the last frame's arguments instead.
    bottomField = heap.variable(CHUNK, "_bottom_offset");
    argumentsField = bottomField != 0 ? 0 : heap.fieldOffset(CHUNK, "argsize");
    wordsField = heap.variable("InstanceStackChunkKlass", "_offset_of_stack");
    memory.require(wordsField > 0, 0);
  }

  /** JDK 21 does not tell debuggers of the field. */
  private int entryFieldIn(LibJvm library) {
    long barrier = memory.u64(library.addressOf("_ZN12StubRoutines19_cont_returnBarrierE"));
    ByteBuffer code = memory.buffer(barrier, LOADS_ENTRY_SIZE + Integer.BYTES);
    memory.require((code.getInt(0) & 0xffffff) == LOADS_ENTRY, barrier);
    return code.getInt(LOADS_ENTRY_SIZE);
  }

  /**
   * Null if the carrier runs no virtual thread, or that is just yielding.
   *
   * @param carrier the address of a {@code JavaThread}
   * @throws StaleException if a collection is under way
   */
  public @Nullable FrozenFrames read(long carrier) {
    long from = Reuse.now();
    return heap.betweenPauses(() -> read(carrier, from));
  }

  private @Nullable FrozenFrames read(long carrier, long from) {
    long entry = memory.u64(carrier + entryField);
    if (entry == 0) {
      return null;
    }
    long thread = heap.rootAt(memory.u64(carrier + objectField));
    long continuation = heap.referenceAt(thread + continuationField);
    List<Chunk> chunks = chunksFrom(heap.referenceAt(continuation + tailField));
    // Read last: a stack that is still the sample's shows that the chunks were the sample's too.
    memory.refresh();
    if (!chunks.isEmpty() && isFreezing(carrier, chunks.getFirst())) {
      return null;
    }
    long[] stack = words(entry - AROUND_ENTRY, 2 * AROUND_ENTRY / Long.BYTES);
    memory.refresh();
    return memory.u64(carrier + entryField) == entry
        ? new FrozenFrames(from, Reuse.now(), entry, memory.u64(entryPcAddress), stack, chunks)
        : null;
  }

  private List<Chunk> chunksFrom(long tail) {
    List<Chunk> chunks = new ArrayList<>(1);
    int room = MOST_WORDS;
    int seen = 0;
    for (long chunk = tail; chunk != 0; chunk = heap.referenceAt(chunk + parentField)) {
      int size = memory.i32(chunk + sizeField);
      int sp = memory.i32(chunk + spField);
      int bottom =
          bottomField != 0
              ? memory.i32(chunk + bottomField)
              : size - memory.i32(chunk + argumentsField);
      memory.require(++seen <= MOST_CHUNKS && bottom <= size, chunk);
      if (sp < bottom) {
        int first = sp - Chunk.FIRST_FRAME;
        memory.require(first >= 0 && size - first <= room, chunk);
        room -= size - first;
        long[] words = words(chunk + wordsField + (long) first * Long.BYTES, size - first);
        words[Chunk.FIRST_FRAME - 1] = memory.u64(chunk + pcField);
        chunks.add(new Chunk(words, bottom - first));
      }
    }
    return chunks;
  }

  /** Until a yield returns, the frames that it has put in the chunk are on the stack as well. */
  private boolean isFreezing(long carrier, Chunk first) {
    long sp = memory.u64(carrier + lastJavaSpField);
    long pc = first.words()[Chunk.FIRST_FRAME - 1];
    // The frame that has called the JVM is the one that yields, or a wrapper of two words.
    return sp != 0 && (memory.u64(sp - Long.BYTES) == pc || memory.u64(sp + Long.BYTES) == pc);
  }

  private long[] words(long address, int count) {
    long[] words = new long[count];
    memory.buffer(address, (long) count * Long.BYTES).asLongBuffer().get(words);
    return words;
  }
}
