package dev.footfall.internal.runtime.hotspot;

import com.carrotsearch.hppc.LongArrayList;

/** Lists a JVM's {@code JavaThread}s. One that ends meanwhile may leave garbage in the list. */
final class JavaThreads {
  private static final int MOST_THREADS = 1 << 16;
  private static final String ARRAY = "ThreadsSMRSupport::_java_thread_list";

  private final VmMemory memory;
  private final VmStructs structs;

  JavaThreads(VmMemory memory, VmStructs structs) {
    this.memory = memory;
    this.structs = structs;
  }

  long[] addresses() {
    return structs.has(ARRAY) ? ofArray() : ofChain();
  }

  private long[] ofArray() {
    long list = memory.u64(structs.address(ARRAY));
    long elements = memory.u64(list + structs.offset("ThreadsList::_threads"));
    int count = memory.i32(list + structs.offset("ThreadsList::_length"));
    memory.require(count >= 0 && count <= MOST_THREADS, list);
    long[] threads = new long[count];
    for (int i = 0; i < count; i++) {
      threads[i] = memory.u64(elements + (long) i * Long.BYTES);
    }
    return threads;
  }

  /** JDK 8 and 11 link their threads. */
  private long[] ofChain() {
    LongArrayList threads = new LongArrayList();
    int next = structs.offset("JavaThread::_next");
    long thread = memory.u64(structs.address("Threads::_thread_list"));
    for (; thread != 0; thread = memory.u64(thread + next)) {
      memory.require(threads.size() < MOST_THREADS, thread);
      threads.add(thread);
    }
    return threads.toArray();
  }
}
