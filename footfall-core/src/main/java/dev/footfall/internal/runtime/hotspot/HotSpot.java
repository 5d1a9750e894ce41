package dev.footfall.internal.runtime.hotspot;

import dev.footfall.FootfallException;
import dev.footfall.internal.image.CodeObject.Extent;
import dev.footfall.internal.linux.ProcessMaps;
import dev.footfall.internal.linux.ProcessMemory;
import dev.footfall.internal.runtime.StaleException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The code cache of a running JVM, which may be this one. Not thread-safe.
 *
 * <p>Every method fails with a {@link FootfallException} once the JVM has exited.
 */
public final class HotSpot implements AutoCloseable {
  private static final List<Integer> KNOWN_RELEASES = List.of(8, 11, 17, 21, 25);
  private static final int COPY_ATTEMPTS = 4;

  private final ProcessMemory process;
  private final LibJvm library;
  private final VmMemory memory;
  private final VmStructs structs;
  private final int release;
  private final CodeHeaps heaps;
  private final BlobLayout layout;
  private final Reuse reuse;
  private final MethodReader methods;
  private final BlobReader blobs;
  private final RoutineReader routines;
  private final ThreadReader threads;

  private HotSpot(ProcessMemory process, LibJvm library) {
    this.process = process;
    this.library = library;
    String owner = "process " + process.pid();
    memory = new VmMemory(process);
    structs = VmStructs.ofStartedJvm(memory, library::addressOf, owner);
    release = structs.release();

    if (!KNOWN_RELEASES.contains(release)) {
      throw new FootfallException(
          (owner + " runs JDK " + release + ", and only the code of JDK 8, 11, 17, 21 and 25")
              + " can be read; perf's JVMTI agent, libperf-jvmti.so, names the compiled code of any");
    }
    heaps = new CodeHeaps(memory, structs);
    layout = BlobLayout.of(memory, structs);
    routines = new RoutineReader(memory, structs, library);
    threads = new ThreadReader(new VmMemory(process), structs, library);
    Lifetimes lifetimes = new Lifetimes(memory, structs, library);
    reuse = new Reuse(memory, structs, library, release, process.pid());
    try {
      methods = new MethodReader(memory, structs, release, reuse, lifetimes);
      blobs = new BlobReader(memory, structs, layout, methods);
      reuse.observe();
    } catch (RuntimeException e) {
      reuse.close();
      throw e;
    }
  }

  /** Whether a process has a JVM loaded, of whatever kind. */
  public static boolean isJvm(ProcessMaps maps) {
    return LibJvm.firstRegion(maps) != null;
  }

  /** Whether a file that a process maps is a JVM. */
  public static boolean isJvmLibrary(String path) {
    return LibJvm.isLibrary(path);
  }

  /**
   * Opens the JVM of a process, and refuses one that is not a known HotSpot.
   *
   * @throws StaleException if the JVM is still starting
   */
  public static HotSpot open(int pid) {
    ProcessMemory process = ProcessMemory.open(pid);
    try {
      return new HotSpot(process, LibJvm.of(ProcessMaps.read(pid)));
    } catch (RuntimeException e) {
      process.close();
      throw e instanceof StaleException
          ? new StaleException("process " + pid + ": its JVM is still starting; try again")
          : e;
    }
  }

  /** The JDK's feature release, such as 21. */
  public int release() {
    return release;
  }

  /** The lowest address that is reserved for the code cache. */
  public long codeCacheStart() {
    return heaps.low();
  }

  public long codeCacheEnd() {
    return heaps.high();
  }

  /** Whether the compilers record scopes between safepoints too ({@code DebugNonSafepoints}). */
  public boolean recordsAllInlining() {
    return inliningFlag().isSet();
  }

  /** Changes that flag in the JVM, for the methods that it compiles from now on. */
  public void setRecordsAllInlining(boolean value) {
    inliningFlag().set(process.pid(), value);
  }

  private VmFlag inliningFlag() {
    return new VmFlag(memory, structs, "DebugNonSafepoints");
  }

  /** Makes {@link #stillHolds} and {@link #methodAt}, which cache, see the JVM as it is now. */
  public void refresh() {
    reuse.observe();
    memory.refresh();
  }

  public Reuse reuse() {
    return reuse;
  }

  /** One more, for any one thread. */
  public ChunkReader newChunkReader() {
    return new ChunkReader(new VmMemory(process), structs, library);
  }

  public ThreadReader threads() {
    return threads;
  }

  LibJvm library() {
    return library;
  }

  public boolean isInCodeCache(long address) {
    return address >= heaps.low() && address < heaps.high();
  }

  /** Compiled methods and the JVM's own code, less what came or went during the call. */
  public List<Blob> blobs() {
    return someBlobs(Integer.MAX_VALUE);
  }

  /** No more than so many of the {@link #blobs}, from all over the code cache. */
  public List<Blob> someBlobs(int most) {
    refresh();
    List<Blob> found = new ArrayList<>();
    long[] headers = heaps.headers();
    for (int i = 0; i < headers.length; i += 1 + headers.length / most) {
      Blob blob = readUnlessStale(headers[i]);
      if (blob != null) {
        found.add(blob);
      }
    }
    return found;
  }

  /** The blob whose code holds an address now. */
  public @Nullable Blob blobAt(long address) {
    memory.refresh();
    long header = heaps.headerOfBlobAt(address);
    Blob blob = header == CodeHeaps.NO_BLOB ? null : readUnlessStale(header);
    return blob != null && blob.contains(address) ? blob : null;
  }

  /** Whether a blob that was found earlier was still there at the last {@link #refresh}. */
  public boolean stillHolds(Blob blob) {
    try {
      long header = heaps.headerOfBlobAt(blob.start());
      return header != CodeHeaps.NO_BLOB && blobs.stillHolds(header, blob);
    } catch (StaleException reused) {
      return false;
    }
  }

  /**
   * Copies a blob's code and scopes.
   *
   * @throws StaleException if the JVM has freed it
   */
  public BlobCode copy(Blob blob) {
    memory.refresh();
    return decode(copyRaw(blob));
  }

  /**
   * Copies a blob that {@link #blobAt} has just found, and reads no name of an inlined method.
   *
   * @throws StaleException if the JVM has freed it
   */
  public CopiedBlob copyRaw(Blob blob) {
    if (!stillHolds(blob)) {
      throw freed(blob);
    }
    CopiedBlob raw = read(heaps.headerOfBlobAt(blob.start()), blob);
    confirm(raw);
    return raw;
  }

  /**
   * The scope of one place, by its index in the table.
   *
   * @throws StaleException if the JVM has freed the code
   */
  public InlineScope scopeAt(CopiedBlob raw, int place) {
    long methodsRead = methods.readCount();
    InlineScope scope = Objects.requireNonNull(raw.scopes).decode(place);
    if (methods.readCount() != methodsRead) {
      confirm(raw);
    }
    return scope;
  }

  /**
   * The code with all its scopes.
   *
   * @throws StaleException if the JVM has freed it
   */
  public BlobCode decode(CopiedBlob raw) {
    BlobCode code = raw.forUnwinding();
    if (raw.scopes == null) {
      return code;
    }
    ScopeTable scopes = raw.scopes.decodeAll();
    List<Integer> catches =
        CatchOffsets.read(memory, layout.tables(raw.header), code.blob().size());
    confirm(raw);
    return new BlobCode(code.blob(), code.text(), scopes, List.of(), catches);
  }

  /** Code keeps its methods alive, so what was read of them is right if it is still there after. */
  private void confirm(CopiedBlob raw) {
    Blob blob = raw.forUnwinding().blob();
    memory.refresh(raw.header);
    if (!heaps.isAllocated(raw.header) || !blobs.stillHolds(raw.header, blob)) {
      throw freed(blob);
    }
  }

  private StaleException freed(Blob blob) {
    return new StaleException(
        "process " + process.pid() + ": the JVM has freed this code of " + blob.name());
  }

  /**
   * The method that an interpreted frame names. It is the same instance while the method lives.
   *
   * @param handle the address of a {@code Method}, or any other number
   */
  public @Nullable Bytecodes methodAt(long handle) {
    LiveMethod method = liveMethodAt(handle);
    return method == null ? null : method.code();
  }

  /** As {@link #methodAt}. What {@link #reuse} says then holds up to the moment of reading. */
  public @Nullable LiveMethod liveMethodAt(long handle) {
    try {
      LiveMethod method = methods.remembered(handle);
      if (method == null) {
        method = methods.read(handle, false);
        if (method.lifetime() != Lifetime.ARCHIVED) {
          reuse.observe();
        }
      }
      return method;
    } catch (StaleException noMethod) {
      return null;
    }
  }

  @Override
  public void close() {
    reuse.close();
    process.close();
  }

  private @Nullable Blob readUnlessStale(long header) {
    try {
      return blobs.read(header);
    } catch (StaleException beingBuiltOrFreed) {
      return null;
    }
  }

  private CopiedBlob read(long header, Blob blob) {
    Compilation compilation = blob.compilation();
    if (compilation == null || compilation.tier() == 0) {
      List<Extent> named = routines.read(blob); // before the code, which then has them all
      BlobCode code = new BlobCode(blob, copyText(blob), ScopeTable.EMPTY, named, List.of());
      return new CopiedBlob(header, code, null);
    }
    PackedScopes scopes =
        new PackedScopes(memory, structs, methods, release, layout.tables(header), blob.size());
    BlobCode code =
        new BlobCode(blob, copyText(blob), scopes.withoutScopes(), List.of(), List.of());
    return new CopiedBlob(header, code, scopes);
  }

  /** The JVM patches calls and entries in running code. Two equal copies have no half patch. */
  private BlobCode.Text copyText(Blob blob) {
    byte[] previous = memory.copy(blob.start(), blob.size());
    for (int attempt = 1; attempt < COPY_ATTEMPTS; attempt++) {
      byte[] next = memory.copy(blob.start(), blob.size());
      if (Arrays.equals(previous, next)) {
        return new BlobCode.Text(next, false);
      }
      previous = next;
    }
    return new BlobCode.Text(previous, true);
  }
}
