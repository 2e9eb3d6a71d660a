# What `make install` adds to the command and the static libraries.

# Shared libraries are linked from the static ones, so each file is compiled once.
#   nodelete   signal handlers and thread destructors must outlive a dlclose()
#   now        no symbol is looked up in a signal handler, whose stack may be small
ABI_VERSION = 0
LINK_NAMES = $(lib_LIBRARIES:.a=.so)
SONAMES = $(LINK_NAMES:=.$(ABI_VERSION))
%.so.$(ABI_VERSION): %.a packaging/exports.map packaging/local.mk
	$(AM_V_CCLD)$(CCLD) $(AM_CFLAGS) $(CFLAGS) $(LDFLAGS) -shared -o $@ \
		-Wl,-soname,$@,-rpath,'$$ORIGIN',-z,nodelete,-z,now,-Bsymbolic-functions \
		-Wl,--version-script,$(srcdir)/packaging/exports.map \
		-Wl,--whole-archive $< -Wl,--no-whole-archive \
		-Wl,--as-needed $(filter %.so.$(ABI_VERSION),$^) $(NEEDED_LIBS) $(LIBS)
libwasmtrail.so.$(ABI_VERSION): libwasmtrail-frames.so.$(ABI_VERSION)
libwasmtrail-profiler.so.$(ABI_VERSION): $(ENGINE_LIBS:.a=.so.$(ABI_VERSION))
libwasmtrail-profiler.so.$(ABI_VERSION): private NEEDED_LIBS = $(SAMPLER_LIBS)
all-local: $(SONAMES)
CLEANFILES += $(SONAMES)

nodist_pkginclude_HEADERS = $(sort $(filter include/%.h,$(SOURCES)))
framesincludedir = $(includedir)/wasmtrail-frames
nobase_nodist_framesinclude_HEADERS = $(filter frames/%.h,$(libwasmtrail_frames_a_SOURCES))

if CAN_RUN
nodist_man1_MANS = wasmtrail.1
endif
wasmtrail.1: packaging/man-page.sh wasmtrail
	$(AM_V_GEN)bash $< $(EMULATOR) ./wasmtrail >$@.new && mv $@.new $@
CLEANFILES += wasmtrail.1

# The pkg-config files are written as they are installed, so `make install prefix=...` works. Outside
# /usr they give programs a run path, as the loader may not look there.
PACKAGES = wasmtrail wasmtrail-frames
RUNPATH_FLAG = -Wl,-rpath,$${libdir}
FILL_IN = sed -e 's|@prefix[@]|$(prefix)|' -e 's|@libdir[@]|$(libdir)|' \
	-e 's|@includedir[@]|$(includedir)|' -e 's|@VERSION[@]|$(VERSION)|' \
	-e 's|@SAMPLER_LIBS[@]|$(SAMPLER_LIBS)|' \
	-e 's|@RUNPATH[@]|$(if $(filter /usr,$(prefix)),,$(RUNPATH_FLAG))|'
pkgconfigdir = $(libdir)/pkgconfig
completiondir = $(datadir)/bash-completion/completions

install-exec-local: $(SONAMES)
	$(MKDIR_P) '$(DESTDIR)$(libdir)'
	$(INSTALL_PROGRAM) $(SONAMES) '$(DESTDIR)$(libdir)'
	for name in $(LINK_NAMES); do \
		ln -sf $$name.$(ABI_VERSION) '$(DESTDIR)$(libdir)'/$$name || exit; \
	done

install-data-hook:
	ln -sfn $(ARCH) '$(DESTDIR)$(framesincludedir)/frames/arch'
	$(MKDIR_P) '$(DESTDIR)$(pkgconfigdir)' '$(DESTDIR)$(completiondir)'
	$(INSTALL_DATA) $(srcdir)/packaging/completion.bash '$(DESTDIR)$(completiondir)/wasmtrail'
	for name in $(PACKAGES:=.pc); do \
		file='$(DESTDIR)$(pkgconfigdir)'/$$name; \
		$(FILL_IN) $(srcdir)/packaging/$$name.in >"$$file" && chmod 644 "$$file" || exit; \
	done

uninstall-local:
	rm -f $(addprefix '$(DESTDIR)$(libdir)'/,$(LINK_NAMES) $(SONAMES)) \
		$(addprefix '$(DESTDIR)$(pkgconfigdir)'/,$(PACKAGES:=.pc)) \
		'$(DESTDIR)$(completiondir)/wasmtrail' '$(DESTDIR)$(framesincludedir)/frames/arch'

EXTRA_DIST += \
	packaging/completion.bash \
	packaging/exports.map \
	packaging/man-page.sh \
	packaging/wasmtrail-frames.pc.in \
	packaging/wasmtrail.pc.in
