package dev.footfall.internal.runtime.hotspot;

/** The parts of a blob's header that differ between releases. Every result is an address. */
sealed interface BlobLayout {
  /** The addresses {@code [start, end)}. */
  record Range(long start, long end) {
    long size() {
      return end - start;
    }
  }

  /** Where a compiled method keeps its side tables. */
  record Tables(Range places, Range scopes, Range metadata, Range handlers, Range nullChecks) {}

  /** The ways into a compiled method that the layouts keep differently. */
  record Entries(long entry, long verified, long deopt, long methodHandleDeopt) {}

  static BlobLayout of(VmMemory memory, VmStructs structs) {
    return structs.has("nmethod::_immutable_data")
        ? new Split(memory, structs)
        : new Whole(memory, structs);
  }

  Range code(long header);

  int frameCompleteOffset(long header);

  Entries entries(long header);

  Tables tables(long header);

  /** Up to JDK 21 all of a method is in its blob. JDK 8 has offsets for some later pointers. */
  record Whole(VmMemory memory, VmStructs structs) implements BlobLayout {
    @Override
    public Range code(long header) {
      return new Range(
          either(header, "CodeBlob::_code_begin", "CodeBlob::_code_offset"),
          either(header, "CodeBlob::_code_end", "CodeBlob::_data_offset"));
    }

    @Override
    public int frameCompleteOffset(long header) {
      return memory.i32(header + structs.offset("CodeBlob::_frame_complete_offset"));
    }

    @Override
    public Entries entries(long header) {
      return new Entries(
          pointer(header, "nmethod::_entry_point"),
          pointer(header, "nmethod::_verified_entry_point"),
          either(header, "CompiledMethod::_deopt_handler_begin", "nmethod::_deoptimize_offset"),
          either(
              header, "CompiledMethod::_deopt_mh_handler_begin", "nmethod::_deoptimize_mh_offset"));
    }

    @Override
    public Tables tables(long header) {
      long scopes =
          either(header, "CompiledMethod::_scopes_data_begin", "nmethod::_scopes_data_offset");
      long places = part(header, "nmethod::_scopes_pcs_offset");
      long nullChecks = part(header, "nmethod::_nul_chk_table_offset");
      return new Tables(
          new Range(places, part(header, "nmethod::_dependencies_offset")),
          new Range(scopes, places),
          new Range(part(header, "nmethod::_metadata_offset"), scopes),
          new Range(part(header, "nmethod::_handler_table_offset"), nullChecks),
          new Range(nullChecks, part(header, "nmethod::_nmethod_end_offset")));
    }

    private long either(long header, String pointerField, String offsetField) {
      return structs.has(pointerField) ? pointer(header, pointerField) : part(header, offsetField);
    }

    private long pointer(long header, String field) {
      return memory.u64(header + structs.offset(field));
    }

    private long part(long header, String field) {
      return header + memory.i32(header + structs.offset(field));
    }
  }

  /** JDK 25 keeps the tables in two allocations outside the code cache. */
  record Split(VmMemory memory, VmStructs structs) implements BlobLayout {
    @Override
    public Range code(long header) {
      return new Range(
          header + i32(header, "CodeBlob::_code_offset"),
          header + i32(header, "CodeBlob::_data_offset"));
    }

    @Override
    public int frameCompleteOffset(long header) {
      return (short) u16(header, "CodeBlob::_frame_complete_offset");
    }

    @Override
    public Entries entries(long header) {
      long code = code(header).start();
      return new Entries(
          code + u16(header, "nmethod::_entry_offset"),
          code + u16(header, "nmethod::_verified_entry_offset"),
          header + i32(header, "nmethod::_deopt_handler_offset"),
          header + i32(header, "nmethod::_deopt_mh_handler_offset"));
    }

    @Override
    public Tables tables(long header) {
      long fixed = memory.u64(header + structs.offset("nmethod::_immutable_data"));
      long mutable = memory.u64(header + structs.offset("CodeBlob::_mutable_data"));
      long handlers = fixed + u16(header, "nmethod::_handler_table_offset");
      long places = fixed + i32(header, "nmethod::_scopes_pcs_offset");
      long scopes = fixed + i32(header, "nmethod::_scopes_data_offset");
      return new Tables(
          new Range(places, scopes),
          new Range(scopes, fixed + i32(header, "nmethod::_immutable_data_size")),
          new Range(
              mutable + i32(header, "CodeBlob::_relocation_size"),
              mutable + i32(header, "CodeBlob::_mutable_data_size")),
          new Range(handlers, places),
          new Range(fixed + u16(header, "nmethod::_nul_chk_table_offset"), handlers));
    }

    private int i32(long header, String field) {
      return memory.i32(header + structs.offset(field));
    }

    private int u16(long header, String field) {
      return memory.u16(header + structs.offset(field));
    }
  }
}
