! weigh INPUT OUTPUT: reads a matrix and a weight for each row, and writes the weighted matrix.
! By hand:
!   gfortran -c binding.f90 main.f90
!   hipcc --offload-arch=gfx90a -c kernel.cpp
!   hipcc --offload-arch=gfx90a binding.o main.o kernel.o -lgfortran -o weigh
program weigh
  use iso_c_binding
  use binding
  implicit none
  integer(c_int) :: rows, cols
  real(c_double), allocatable :: a(:, :), weight(:)
  character(len=4096) :: path
  integer :: unit

  call get_command_argument(1, path)
  open (newunit=unit, file=path, status="old", action="read")
  read (unit, *) rows, cols
  allocate (a(rows, cols), weight(rows))
  read (unit, *) weight, a
  close (unit)

  call scale_rows(a, weight, rows, cols)

  call get_command_argument(2, path)
  open (newunit=unit, file=path, status="replace", action="write")
  write (unit, "(es25.17e3)") a
  close (unit)
end program
