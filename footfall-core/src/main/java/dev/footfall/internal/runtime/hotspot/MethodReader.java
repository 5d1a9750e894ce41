package dev.footfall.internal.runtime.hotspot;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.footfall.internal.runtime.hotspot.JavaMethod.Line;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Turns the address of a {@code Method} into its names and line numbers. */
final class MethodReader {
  /** A redefined method can be freed at a moment that nothing counts, so all trust runs out. */
  private static final long TRUST_NANOS = TimeUnit.SECONDS.toNanos(1);

  private static final int MOST_RECENT = 4096;
  private static final String POOL_FILE_INDEX = "ConstantPool::_source_file_name_index";
  private static final int HAS_LINE_TABLE = 1;
  private static final int END_OF_LINES = 0;
  private static final int WIDE_LINE_STEP = 0xff;
  private static final int LINE_STEP_BITS = 3;
  private static final int MAX_LINES = 1 << 16;

  /** What tells a method from another that later takes its place. */
  private record Identity(long body, int size, long name, long descriptor, long holderName) {}

  /**
   * @param alive false if the method may have been freed before it was read: a stale word of a
   *     stack can point to one whose memory is still as it was
   */
  private record Known(LiveMethod method, Identity identity, long checkedAt, boolean alive) {}

  private final VmMemory memory;
  private final int release;
  private final Reuse reuse;
  private final Lifetimes lifetimes;
  private final int methodBody;
  private final int bodyHeaderSize;
  private final int bodyPool;
  private final int bodyFlags;
  private final int bodyCodeSize;
  private final int bodyLocals;
  private final int bodyNameIndex;
  private final int bodyDescriptorIndex;
  private final int poolHeaderSize;
  private final int poolHolder;
  private final int poolLength;
  private final boolean isFileIndexInPool;
  private final int fileIndex;
  private final int classNameField;
  private final Symbols symbols;

  // What is not asked for while the recent ones fill up is dropped, which bounds the memory.
  private LongObjectHashMap<Known> recent = new LongObjectHashMap<>();
  private LongObjectHashMap<Known> older = new LongObjectHashMap<>();
  private long readCount;

  MethodReader(VmMemory memory, VmStructs structs, int release, Reuse reuse, Lifetimes lifetimes) {
    this.memory = memory;
    this.release = release;
    this.reuse = reuse;
    this.lifetimes = lifetimes;
    methodBody = structs.offset("Method::_constMethod");
    bodyHeaderSize = structs.size("ConstMethod");
    bodyPool = structs.offset("ConstMethod::_constants");
    bodyFlags = structs.offset("ConstMethod::_flags._flags", "ConstMethod::_flags");
    bodyCodeSize = structs.offset("ConstMethod::_code_size");
    bodyLocals = structs.offset("ConstMethod::_max_locals");
    bodyNameIndex = structs.offset("ConstMethod::_name_index");
    bodyDescriptorIndex = structs.offset("ConstMethod::_signature_index");
    poolHeaderSize = structs.size("ConstantPool");
    poolHolder = structs.offset("ConstantPool::_pool_holder");
    poolLength = structs.offset("ConstantPool::_length");
    isFileIndexInPool = structs.has(POOL_FILE_INDEX);
    fileIndex = structs.offset(POOL_FILE_INDEX, "InstanceKlass::_source_file_name_index");
    classNameField = structs.offset("Klass::_name");
    symbols = new Symbols(memory, structs);
  }

  /** A method that compiled code refers to, and so keeps alive. */
  JavaMethod ofCompiledCode(long handle) {
    LiveMethod method = remembered(handle);
    return (method != null ? method : read(handle, true)).code().method();
  }

  boolean hasLocals(long handle) {
    return memory.u16(memory.u64(handle + methodBody) + bodyLocals) > 0;
  }

  /** What was read at this address before, if it must still be there. */
  @Nullable LiveMethod remembered(long handle) {
    Known before = known(handle);
    if (before == null) {
      return null;
    }
    Lifetime lifetime = before.method.lifetime();
    boolean trusted =
        lifetime == Lifetime.ARCHIVED
            || (before.alive
                && reuse.keepsMethodSeenAt(before.checkedAt, lifetime)
                && Reuse.now() - before.checkedAt < TRUST_NANOS);
    return trusted ? before.method : null;
  }

  /** The same instance for as long as the same method is there. */
  LiveMethod read(long handle, boolean inUse) {
    readCount++;
    long now = memory.refreshedAt();
    Known before = known(handle);
    long body = memory.u64(handle + methodBody);
    long pool = memory.u64(body + bodyPool);
    Identity identity = identify(body, pool);
    Lifetime lifetime = lifetimes.of(handle, memory.u64(pool + poolHolder));
    LiveMethod method =
        before != null
                && before.method.lifetime() == lifetime
                && isUnchanged(before, identity, pool)
            ? before.method
            : new LiveMethod(
                new Bytecodes(
                    describe(identity, pool), handle, body + bodyHeaderSize, identity.size),
                lifetime);
    remember(handle, new Known(method, identity, now, inUse || !reuse.hasFreed(lifetime)));
    return method;
  }

  /** How often a method has been read from the JVM, and not just remembered. */
  long readCount() {
    return readCount;
  }

  private @Nullable Known known(long handle) {
    Known found = recent.get(handle);
    if (found == null) {
      found = older.remove(handle);
      if (found != null) {
        remember(handle, found);
      }
    }
    return found;
  }

  private void remember(long handle, Known method) {
    if (recent.size() >= MOST_RECENT) {
      older = recent;
      recent = new LongObjectHashMap<>();
    }
    recent.put(handle, method);
  }

  private Identity identify(long body, long pool) {
    return new Identity(
        body,
        memory.u16(body + bodyCodeSize),
        constant(pool, memory.u16(body + bodyNameIndex)),
        constant(pool, memory.u16(body + bodyDescriptorIndex)),
        memory.u64(memory.u64(pool + poolHolder) + classNameField));
  }

  /** Symbols are freed with their class, so equal addresses alone prove nothing. */
  private boolean isUnchanged(Known before, Identity now, long pool) {
    Identity old = before.identity;
    JavaMethod method = before.method.code().method();
    boolean alike =
        old.body == now.body
            && old.size == now.size
            && old.name == now.name
            && old.descriptor == now.descriptor
            && old.holderName == now.holderName
            && method.name().equals(qualifiedName(now));
    // Another version of the class may differ in nothing but its lines.
    return alike
        && (before.checkedAt >= reuse.methodsSince(before.method.lifetime())
            || method.isSameAs(describe(now, pool)));
  }

  private JavaMethod describe(Identity identity, long pool) {
    String descriptor = symbols.text(identity.descriptor);
    memory.require(descriptor.startsWith("("), identity.body);
    boolean hasLines = (memory.u8(identity.body + bodyFlags) & HAS_LINE_TABLE) != 0;
    return new JavaMethod(
        qualifiedName(identity),
        descriptor,
        sourceFile(pool, symbols.text(identity.holderName)),
        hasLines ? lines(identity.body + bodyHeaderSize + identity.size) : List.of());
  }

  private String qualifiedName(Identity identity) {
    return ClassNames.inSource(symbols.text(identity.holderName))
        + "."
        + symbols.text(identity.name);
  }

  private @Nullable String sourceFile(long pool, String holder) {
    int index = memory.u16((isFileIndexInPool ? pool : memory.u64(pool + poolHolder)) + fileIndex);
    String directory = holder.substring(0, holder.lastIndexOf('/') + 1);
    return index == 0 ? null : directory + symbols.text(constant(pool, index));
  }

  /** Each step is one byte that holds both differences, or an escape and two signed integers. */
  private List<Line> lines(long table) {
    PackedStream stream = new PackedStream(memory::u8, release, table);
    List<Line> lines = new ArrayList<>();
    int bci = 0;
    int number = 0;
    for (int step = stream.rawByte(); step != END_OF_LINES; step = stream.rawByte()) {
      bci += step == WIDE_LINE_STEP ? stream.signed() : step >> LINE_STEP_BITS;
      number += step == WIDE_LINE_STEP ? stream.signed() : step & ((1 << LINE_STEP_BITS) - 1);
      lines.add(new Line(bci, number));
      memory.require(lines.size() <= MAX_LINES && (bci | number) >= 0, table);
    }
    return List.copyOf(lines);
  }

  private long constant(long pool, int index) {
    memory.require(index < memory.i32(pool + poolLength), pool);
    return memory.u64(pool + poolHeaderSize + (long) index * Long.BYTES);
  }
}
