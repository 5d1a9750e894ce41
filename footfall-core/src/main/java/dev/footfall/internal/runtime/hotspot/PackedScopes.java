package dev.footfall.internal.runtime.hotspot;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.footfall.internal.runtime.hotspot.BlobLayout.Range;
import dev.footfall.internal.runtime.hotspot.BlobLayout.Tables;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A copy of one compiled method's scopes, still in the JVM's encoding. Samples need few of them,
 * and decoding one means reading the names of its methods from the JVM.
 *
 * <p>A scope starts with its caller's position, its method's number from 1, its bci plus 1, and the
 * position of its locals, which only a safepoint has.
 */
final class PackedScopes {
  private static final int NO_SCOPE = 0;
  private static final int MAX_INLINE_DEPTH = 1000;

  private final VmMemory memory;
  private final MethodReader methods;
  private final int release;
  private final long address;
  private final byte[] data;
  private final ByteBuffer handles;
  private final int[] ends;
  private final int[] positions;
  private final boolean onlySafepoints;

  PackedScopes(
      VmMemory memory,
      VmStructs structs,
      MethodReader methods,
      int release,
      Tables tables,
      int codeSize) {
    this.memory = memory;
    this.methods = methods;
    this.release = release;
    int placeSize = structs.size("PcDesc");
    int endField = structs.offset("PcDesc::_pc_offset");
    int scopeField = structs.offset("PcDesc::_scope_decode_offset");
    address = tables.places().start();
    memory.require(
        Math.min(endField, scopeField) >= 0
            && Math.max(endField, scopeField) + (long) Integer.BYTES <= placeSize,
        address);
    long claimed = tables.places().size() / placeSize;
    memory.require(claimed >= 0 && claimed <= 2L * codeSize + 2, address);
    ByteBuffer places = copy(tables.places());
    data = copy(tables.scopes()).array();
    handles = copy(tables.metadata());

    int[] allEnds = new int[(int) claimed];
    int[] allPositions = new int[allEnds.length];
    int count = 0;
    for (int i = 0; i < allEnds.length; i++) {
      allPositions[count] = places.getInt(i * placeSize + scopeField);
      if (allPositions[count] != NO_SCOPE) {
        allEnds[count] = places.getInt(i * placeSize + endField);
        memory.require(allEnds[count] > (count == 0 ? -1 : allEnds[count - 1]), address);
        count++;
      }
    }
    ends = Arrays.copyOf(allEnds, count);
    positions = Arrays.copyOf(allPositions, count);
    onlySafepoints = !hasPlaceBetweenSafepoints();
  }

  private ByteBuffer copy(Range range) {
    return memory.buffer(range.start(), range.size());
  }

  /** About how many bytes of the heap this takes. */
  int footprint() {
    return data.length + handles.capacity() + 2 * Integer.BYTES * ends.length;
  }

  /** Where the places are, which is all that unwinding needs. */
  ScopeTable withoutScopes() {
    return new ScopeTable(ends, new InlineScope[0], onlySafepoints);
  }

  ScopeTable decodeAll() {
    IntObjectHashMap<InlineScope> decoded = new IntObjectHashMap<>();
    InlineScope[] scopes = new InlineScope[ends.length];
    for (int i = 0; i < scopes.length; i++) {
      scopes[i] = decode(positions[i], 0, decoded);
    }
    return new ScopeTable(ends, scopes, onlySafepoints);
  }

  InlineScope decode(int place) {
    return decode(positions[place], 0, null);
  }

  private InlineScope decode(
      int position, int depth, @Nullable IntObjectHashMap<InlineScope> decoded) {
    InlineScope scope = decoded == null ? null : decoded.get(position);
    if (scope != null) {
      return scope;
    }
    PackedStream stream = streamAt(position, depth);
    int caller = stream.unsigned();
    JavaMethod method = methods.ofCompiledCode(handle(stream.unsigned()));
    int bci = stream.unsigned() + InlineScope.ENTRY;
    scope =
        new InlineScope(
            method, bci, caller == NO_SCOPE ? null : decode(caller, depth + 1, decoded));
    if (decoded != null) {
      decoded.put(position, scope);
    }
    return scope;
  }

  private boolean hasPlaceBetweenSafepoints() {
    for (int innermost : positions) {
      for (int position = innermost, depth = 0; position != NO_SCOPE; depth++) {
        PackedStream stream = streamAt(position, depth);
        position = stream.unsigned();
        long method = handle(stream.unsigned());
        stream.unsigned(); // the bci
        if (stream.unsigned() == 0 && methods.hasLocals(method)) {
          return true;
        }
      }
    }
    return false;
  }

  private PackedStream streamAt(int position, int depth) {
    memory.require(position > 0 && depth < MAX_INLINE_DEPTH, address);
    return new PackedStream(this::byteAt, release, position);
  }

  private int byteAt(long position) {
    memory.require(position < data.length, address);
    return data[(int) position] & 0xff;
  }

  private long handle(int number) {
    memory.require(number > 0 && number <= handles.capacity() / Long.BYTES, address);
    return handles.getLong((number - 1) * Long.BYTES);
  }
}
