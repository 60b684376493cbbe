#!/bin/sh
# Runs the kernel and GuildNet tests on the AVX-512 path, in Linux on a Skylake-X that Bochs emulates.
# From the repository's root: learn/internal/ml/kernel/test-avx512.sh VMLINUZ
# It takes about two minutes, and needs Debian's bochs, bochs-term, bochsbios, vgabios, isolinux, syslinux-common,
# genisoimage, cpio and busybox-static, and a Linux image such as that of linux-image-cloud-amd64.
set -eu

linux=${1:?give the path of an x86-64 Linux kernel image}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/root" "$work/cd"

CGO_ENABLED=0 GOOS=linux GOARCH=amd64 go test -c -o "$work/root/" ./learn/internal/ml/kernel ./learn/internal/ml/gcn
cp /bin/busybox "$work/root/"
cp "$linux" "$work/cd/linux"
cp /usr/lib/ISOLINUX/isolinux.bin /usr/lib/syslinux/modules/bios/ldlinux.c32 "$work/cd/"
cd "$work"

cat >root/init <<'END'
#!/busybox sh
export GUILDGRAPH_KERNEL=avx512
/kernel.test -test.v && /gcn.test -test.v -test.short && echo "AVX-512 passed"
/busybox sleep 1
/busybox poweroff -f
END
chmod +x root/init
(cd root && find . | cpio --quiet -o -H newc) >cd/initrd

# Bochs 2.7 misreports the size of the compacted XSAVE area, and Linux would then turn AVX off.
cat >cd/isolinux.cfg <<'END'
default linux initrd=initrd console=ttyS0,115200 quiet mitigations=off cryptomgr.notests clearcpuid=xsaves,xsavec,pku
END
genisoimage -quiet -o cd.iso -b isolinux.bin -no-emul-boot -boot-load-size 4 -boot-info-table cd

cat >bochsrc <<'END'
cpu: model=corei7_skylake_x, ips=200000000
megs: 512
ata0-master: type=cdrom, path=cd.iso, status=inserted
boot: cdrom
com1: enabled=1, mode=file, dev=console.txt
display_library: term
sound: driver=dummy
panic: action=fatal
log: bochs.log
END

# Debian's Bochs starts in its debugger, and wants a terminal.
printf 'continue\nquit\n' >debugger
TERM=vt100 script -qc 'timeout --foreground -s KILL 900 bochs -q -f bochsrc -rc debugger' screen.txt </dev/null >/dev/null || true
cat console.txt || cat screen.txt bochs.log
grep -q 'AVX-512 passed' console.txt
