package dev.footfall.internal.runtime.hotspot;

/** Tells the {@link Lifetime} of a method from where it lies and from its class's loader. */
final class Lifetimes {
  // The tables for debuggers leave these out. With no symbol table, no method counts as permanent.
  private static final String BOOT_LOADER_DATA =
      "_ZN15ClassLoaderData27_the_null_class_loader_dataE";
  private static final String PLATFORM_LOADER = "_ZN16SystemDictionary21_java_platform_loaderE";
  private static final String SYSTEM_LOADER = "_ZN16SystemDictionary19_java_system_loaderE";

  private static final String ARCHIVE_START = "MetaspaceObj::_shared_metaspace_base";
  private static final String IS_HIDDEN = "ClassLoaderData::_has_class_mirror_holder";
  private static final String IS_ANONYMOUS = "ClassLoaderData::_is_anonymous";

  private final VmMemory memory;
  private final long archiveStart;
  private final long archiveEnd;
  private final int classLoaderData;
  private final int dataLoader;
  private final boolean tellsHidden;
  private final int dataIsHidden;
  private final boolean loadersHaveHandles;
  private final BuiltInLoader platform;
  private final BuiltInLoader system;
  private final long bootData;

  Lifetimes(VmMemory memory, VmStructs structs, LibJvm library) {
    this.memory = memory;
    boolean tellsArchive = structs.has(ARCHIVE_START);
    archiveStart = tellsArchive ? structs.address(ARCHIVE_START) : 0;
    archiveEnd = tellsArchive ? structs.address("MetaspaceObj::_shared_metaspace_top") : 0;
    classLoaderData =
        structs.offset("Klass::_class_loader_data", "InstanceKlass::_class_loader_data");
    dataLoader = structs.offset("ClassLoaderData::_class_loader");
    // JDK 8 does not tell which classes are hidden, so only its boot loader counts.
    tellsHidden = structs.has(IS_HIDDEN) || structs.has(IS_ANONYMOUS);
    dataIsHidden = tellsHidden ? structs.offset(IS_HIDDEN, IS_ANONYMOUS) : 0;
    loadersHaveHandles = structs.has(IS_HIDDEN);
    bootData = library.addressOf(BOOT_LOADER_DATA);
    platform = new BuiltInLoader(library.addressOf(PLATFORM_LOADER));
    system = new BuiltInLoader(library.addressOf(SYSTEM_LOADER));
  }

  Lifetime of(long method, long holder) {
    if (method >= pointerAt(archiveStart) && method < pointerAt(archiveEnd)) {
      return Lifetime.ARCHIVED;
    }
    long data = memory.u64(holder + classLoaderData);
    boolean builtIn =
        data != 0 && (data == pointerAt(bootData) || system.owns(data) || platform.owns(data));
    return builtIn ? Lifetime.PERMANENT : Lifetime.UNLOADABLE;
  }

  private long pointerAt(long address) {
    return address == 0 ? 0 : memory.u64(address);
  }

  private final class BuiltInLoader {
    private final long handle;
    private long ownData;

    BuiltInLoader(long handle) {
      this.handle = handle;
    }

    /** A hidden class has loader data of its own, which names the same loader. */
    boolean owns(long data) {
      if (ownData == 0 && tellsHidden && memory.u8(data + dataIsHidden) == 0) {
        long loader = pointerAt(loadersHaveHandles ? pointerAt(handle) : handle);
        if (loader != 0 && loader == pointerAt(memory.u64(data + dataLoader))) {
          ownData = data;
        }
      }
      return data == ownData;
    }
  }
}
