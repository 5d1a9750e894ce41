package dev.footfall.internal.capture.events;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.perfdata.LiveRecords;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** Records that have left the rings and wait for the recorder, oldest first. Not thread-safe. */
final class Backlog {
  private static final int CHUNK_SIZE = 256 << 10;

  /** These serve the usual rounds. Any further one is freed as soon as it has been worked off. */
  private static final int LASTING_CHUNKS = 16;

  /** Whole records, in {@code [0, used)}. */
  static final class Chunk {
    private final @Nullable Arena ownArena;
    final ByteBuffer buffer;
    private final Bytes records;
    int used;

    @SuppressWarnings("MustBeClosedChecker") // freeUnlessLasting closes it
    private Chunk(boolean lasts) {
      ownArena = lasts ? null : Arena.ofShared();
      Arena arena = ownArena == null ? Arena.ofAuto() : ownArena;
      MemorySegment memory = arena.allocate(CHUNK_SIZE, Long.BYTES);
      buffer = memory.asByteBuffer().order(ByteOrder.nativeOrder());
      records = Bytes.of("the kernel's records", memory);
    }

    /** That waits for every thread of the JVM, so hold no lock that the drain needs. */
    void freeUnlessLasting() {
      if (ownArena != null) {
        ownArena.close();
      }
    }

    void forEach(ObjLongConsumer<Bytes> action) {
      for (long at = 0; at < used; at += LiveRecords.sizeAt(records, at)) {
        action.accept(records, at);
      }
    }
  }

  private final List<Chunk> waiting = new ArrayList<>();

  /** The latest is used first, since it may still be in a cache. */
  private final Deque<Chunk> spare = new ArrayDeque<>();

  private int chunksInUse;

  private long chunksMade;

  /** The memory of the records that wait or are being worked on. */
  long size() {
    return (long) chunksInUse * CHUNK_SIZE;
  }

  /** The chunk to which the next record is to be added. */
  Chunk withRoomFor(int length) {
    if (waiting.isEmpty() || waiting.getLast().used + length > CHUNK_SIZE) {
      waiting.add(spare.isEmpty() ? new Chunk(chunksMade++ < LASTING_CHUNKS) : spare.pop());

      chunksInUse++;
    }
    return waiting.getLast();
  }

  void peek(ObjLongConsumer<Bytes> action) {
    waiting.forEach(chunk -> chunk.forEach(action));
  }

  /** Hands over all that waits. Each chunk is to be given back, and then freed. */
  List<Chunk> take() {
    List<Chunk> taken = List.copyOf(waiting);
    waiting.clear();
    return taken;
  }

  void giveBack(Chunk chunk) {
    chunk.used = 0;
    if (chunk.ownArena == null) {
      spare.push(chunk);
    }
    chunksInUse--;
  }
}
