package dev.footfall.internal.runtime.hotspot;

import dev.footfall.internal.runtime.StaleException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads what Java calls the threads of a running JVM. Not thread-safe. */
public final class ThreadReader {
  /**
   * A thread as Java knows it.
   *
   * @param address of the JVM's own structure for it
   * @param isCarrier whether its job is to run virtual threads
   */
  public record JavaThread(long address, String name, boolean isCarrier) {}

  private static final String CARRIER = "jdk/internal/misc/CarrierThread";

  private final VmMemory memory;
  private final VmStructs structs;
  private final LibJvm library;
  private @Nullable JavaHeap heap;

  ThreadReader(VmMemory memory, VmStructs structs, LibJvm library) {
    this.memory = memory;
    this.structs = structs;
    this.library = library;
  }

  /**
   * Those of some threads that are Java's now, by the kernel's id.
   *
   * @throws StaleException if the JVM is starting, or is collecting garbage
   */
  public Map<Integer, JavaThread> read(Set<Integer> tids) {
    memory.refresh();
    if (heap == null) {
      // The first thread has its object once the heap's layout is settled.
      long[] threads = new JavaThreads(memory, structs).addresses();
      memory.require(threads.length > 1, 0);
      heap = new JavaHeap(memory, structs, library);
    }
    JavaHeap objects = heap;
    return objects.betweenPauses(() -> readFrom(objects, tids));
  }

  private Map<Integer, JavaThread> readFrom(JavaHeap objects, Set<Integer> tids) {
    Map<Integer, JavaThread> found = new HashMap<>();
    for (long thread : new JavaThreads(memory, structs).addresses()) {
      try {
        int tid = tidOf(thread);
        if (tids.contains(tid)) {
          found.put(tid, describe(objects, thread));
        }
      } catch (StaleException startingOrEnding) {
        // It has no object.
      }
    }
    return found;
  }

  private int tidOf(long thread) {
    long own = memory.u64(thread + structs.offset("Thread::_osthread", "JavaThread::_osthread"));
    return memory.i32(own + structs.offset("OSThread::_thread_id"));
  }

  private JavaThread describe(JavaHeap objects, long thread) {
    long field = thread + structs.offset("JavaThread::_threadObj");
    // From JDK 17 on, that is a handle.
    long object = objects.rootAt(structs.release() > 11 ? memory.u64(field) : field);
    long owner = memory.u64(object + objects.fieldOffset("java_lang_Thread", "eetop"));
    memory.require(owner == thread, object);
    long name = objects.referenceAt(object + objects.fieldOffset("java_lang_Thread", "name"));
    memory.require(objects.classNameOf(name).equals("java/lang/String"), name);
    return new JavaThread(
        thread, objects.textOf(name), objects.classNameOf(object).equals(CARRIER));
  }
}
