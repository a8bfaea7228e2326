# The package has a copy of the library, so that it needs no search path and never meets another release.
# It can be imported from the build folder too.
python = import('python').find_installation(required: get_option('wheel'))
if not python.found()
  subdir_done()
endif

# Under /usr/local, Debian 12's Meson picks a folder that its Python does not search. So ask Python.
folder = python.get_install_dir(pure: false, subdir: 'hardtris')
searched = run_command(python, '-c', 'import site; print(*site.getsitepackages(), sep="\\n")', check: true)
foreach path : get_option('wheel') ? [] : searched.stdout().split('\n')
  if path.startswith(get_option('prefix') / 'lib')
    folder = path / 'hardtris'
    break
  endif
endforeach

package = ['__init__.py', '_games.py', '_library.py', '_proofs.py', '_solving.py', 'py.typed']
install_data(package, install_dir: folder)
foreach name : package
  configure_file(input: name, output: name, copy: true)
endforeach

shared_module(
  'hardtris',
  link_whole: core,
  link_args: export_arguments,
  link_depends: exports,
  dependencies: libraries,
  install: true,
  install_dir: folder,
)
