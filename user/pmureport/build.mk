# SPDX-License-Identifier: GPL-2.0
# pmureport, and the libraries that only it links.

REPORT_PACKAGES := glib-2.0 json-c libdw libelf libprotobuf-c libxxhash libzstd zlib
REPORT_CPPFLAGS := -isystem $(BUILD)/generated \
		   $(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I $(REPORT_PACKAGES)))
REPORT_LDLIBS    = $(shell pkg-config --libs $(REPORT_PACKAGES)) -liberty

REPORT_FORMATS := user/pmureport/formats
REPORT_SOURCES := $(wildcard $(patsubst %,user/%/*.c,perfdata/read symbols pmureport) \
			     $(REPORT_FORMATS)/*.c)
REPORT_OBJECTS := $(REPORT_SOURCES:%.c=$(BUILD)/%.o)
REPORT_SHARED  := $(patsubst %,user/%.c,perfdata/running_kernel syntax/number syntax/option \
					syntax/registers syntax/word util/buffer util/message \
					util/version)
PPROF_CODEC    := $(BUILD)/generated/pprof.pb-c

PROGRAMS += $(BUILD)/bin/pmureport

$(REPORT_OBJECTS): USER_CPPFLAGS += $(REPORT_CPPFLAGS)
$(BUILD)/$(REPORT_FORMATS)/html.o: $(wildcard $(REPORT_FORMATS)/page.*)
$(BUILD)/$(REPORT_FORMATS)/pprof.o: $(PPROF_CODEC).h

$(PPROF_CODEC).c $(PPROF_CODEC).h &: $(REPORT_FORMATS)/pprof.proto
	@mkdir -p $(@D)
	protoc-c --proto_path=$(<D) --c_out=$(@D) $<

$(PPROF_CODEC).o: $(PPROF_CODEC).c
	$(CC) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

$(BUILD)/bin/pmureport: $(REPORT_OBJECTS) $(REPORT_SHARED:%.c=$(BUILD)/%.o) $(PPROF_CODEC).o
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(REPORT_LDLIBS)

-include $(REPORT_OBJECTS:.o=.d)
