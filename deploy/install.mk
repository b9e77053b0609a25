# make install, make uninstall, make deb and make check-deb: see docs/install.md.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
UNITDIR ?= $(PREFIX)/lib/systemd/system
SHARE = $(PREFIX)/share
# The programs find each other in their own folder, so they stay together and bin/ gets links.
PRIVATE = libexec/diorama

.PHONY: install uninstall deb check-deb

# It is written into the files that are installed. Some shells leave the ~ of PREFIX=~/.local as it is.
ifneq ($(filter install uninstall,$(MAKECMDGOALS)),)
ifneq ($(if $(filter /%,$(firstword $(PREFIX))),$(strip $(foreach sign,' " \ | & %,$(findstring $(sign),$(PREFIX)))),relative),)
$(error PREFIX is $(PREFIX), expected a path that starts with / and has none of ' " \ | & %)
endif
endif

$(BUILD)/man: $(BUILD)/diorama $(BUILD)/dioramad scripts/manual-pages $(wildcard deploy/man/*)
	@rm -rf $@
	@scripts/manual-pages $(BUILD) $@

# Everything that is installed, as calls of the three functions that install and uninstall each define:
#   copy MODE,FOLDER,FILE...     fill FOLDER,TEMPLATE     link FOLDER,NAME,TARGET
define INSTALLED
$(call copy,755,$(PREFIX)/$(PRIVATE),$(PROGRAMS))
$(call link,$(PREFIX)/bin,diorama,../$(PRIVATE)/diorama)
$(call link,$(PREFIX)/bin,dioramad,../$(PRIVATE)/dioramad)
$(call copy,644,$(LIBDIR),$(BUILD)/$(SONAME))
$(call link,$(LIBDIR),libdiorama.so,$(SONAME))
$(call copy,644,$(PREFIX)/include,client/lib/diorama.h)
$(call fill,$(LIBDIR)/pkgconfig,deploy/diorama.pc.in)
$(call copy,644,$(SHARE)/bash-completion/completions,deploy/completion/diorama)
$(call link,$(SHARE)/bash-completion/completions,dioramad,diorama)
$(call copy,644,$(SHARE)/zsh/$(ZSH_FOLDER),deploy/completion/_diorama)
$(call fill,$(UNITDIR),deploy/systemd/dioramad.service.in)
$(call fill,$(SHARE)/thumbnailers,deploy/thumbnailer/diorama.thumbnailer.in)
$(call copy,644,$(SHARE)/mime/packages,deploy/thumbnailer/diorama.xml)
$(call copy,644,$(SHARE)/doc/diorama,README.md LICENSE)
$(call copy,644,$(SHARE)/doc/diorama/docs,$(wildcard docs/*.md))
$(call copy,644,$(SHARE)/doc/diorama/docs/images,$(wildcard docs/images/*))
endef
# Debian's zsh looks in one under /usr, and in the other under /usr/local.
ZSH_FOLDER = $(if $(filter /usr,$(PREFIX)),vendor-completions,site-functions)

# A package manager does this for itself.
refresh_mime = $(if $(DESTDIR),,-update-mime-database '$(SHARE)/mime' 2>/dev/null)
refresh_libraries = $(if $(DESTDIR),,$(if $(filter /usr /usr/local,$(PREFIX)),-ldconfig))

install: private copy = @install -D -m $(1) -t '$(DESTDIR)$(2)' $(3)
install: private link = @install -d '$(DESTDIR)$(1)' && ln -sf $(3) '$(DESTDIR)$(1)/$(2)'
install: private fill = @sed -e 's|@PREFIX@|$(PREFIX)|g; s|@LIBDIR@|$(LIBDIR)|g; s|@VERSION@|$(VERSION)|g' $(2) \
	| install -D -m 644 /dev/stdin '$(DESTDIR)$(1)/$(notdir $(2:.in=))'
install: all
	$(INSTALLED)
	$(call copy,644,$(SHARE)/man/man1,$(BUILD)/man/*.1)
	@$(refresh_mime)
	@$(refresh_libraries)
	@echo 'Installed under $(DESTDIR)$(PREFIX).'

uninstall: copy = @rm -f $(foreach file,$(notdir $(3)),'$(DESTDIR)$(2)/$(file)')
uninstall: link = @rm -f '$(DESTDIR)$(1)/$(2)'
uninstall: fill = @rm -f '$(DESTDIR)$(1)/$(notdir $(2:.in=))'
uninstall:
	$(INSTALLED)
	@rm -f $(foreach page,diorama dioramad diorama-*,'$(DESTDIR)$(SHARE)'/man/man1/$(page).1)
	@rm -df '$(DESTDIR)$(PREFIX)/$(PRIVATE)' $(foreach folder,/docs/images /docs /,'$(DESTDIR)$(SHARE)'/doc/diorama$(folder))
	@$(refresh_mime)
	@$(refresh_libraries)

deb:
	@scripts/packages install build deb
	@scripts/build-deb $(VERSION) $(BUILD)/deb

check-deb: deb
	@scripts/packages install test roots
	$(if $(filter 0,$(shell id -u)),,sudo) env PYTHONPATH=client/python:tests/socket MIRROR='$(MIRROR)' \
		$(PYTHON) -B tests/roots/check_deb.py $(BUILD)/deb $(BUILD)/roots $(PARTS)
