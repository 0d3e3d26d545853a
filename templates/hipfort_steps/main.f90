! smooth INPUT OUTPUT: reads a row of numbers and a count of steps, and writes the smoothed row.
! By hand, where hipfort is installed, with -I for its modules and -L for its library:
!   gfortran -c smoothing.f90 main.f90
!   hipcc --offload-arch=gfx90a -c kernel.cpp
!   hipcc --offload-arch=gfx90a smoothing.o main.o kernel.o -lhipfort-amdgcn -lgfortran -o smooth
program main
  use iso_c_binding
  use smoothing, only: smooth
  implicit none
  integer(c_int) :: n, steps
  real(c_double), allocatable :: u(:)
  character(len=4096) :: path
  integer :: unit

  call get_command_argument(1, path)
  open (newunit=unit, file=path, status="old", action="read")
  read (unit, *) n, steps
  allocate (u(n))
  read (unit, *) u
  close (unit)

  call smooth(u, n, steps)

  call get_command_argument(2, path)
  open (newunit=unit, file=path, status="replace", action="write")
  write (unit, "(es25.17e3)") u
  close (unit)
end program
